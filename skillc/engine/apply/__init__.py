"""The plan and apply stages: from outputs to changes on the disk."""
