"""The project stage: the configuration, the packages, and the record of ownership."""
