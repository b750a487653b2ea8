"""Values, errors, files and limits that every other folder uses. It imports only dsl/."""
