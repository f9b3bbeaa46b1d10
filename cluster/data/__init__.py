"""The data behind a policy's inputs."""
