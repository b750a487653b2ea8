"""The language server. Only `protocol` needs pygls."""
