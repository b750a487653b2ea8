"""What the lowering makes and the runtime reads: data only. It imports base/ and machine/."""
