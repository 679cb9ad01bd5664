"""The scan stage: from source folders to the skills that they declare."""
