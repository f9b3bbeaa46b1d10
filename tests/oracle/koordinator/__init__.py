"""Records what the real Koordinator decides. docs/recording.md has the commands."""
