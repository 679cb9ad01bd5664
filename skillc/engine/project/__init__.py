"""The project stage: the configuration, the packages, and the record of ownership."""

from skillc.engine.project.authored import AuthoredFiles
from skillc.engine.project.choosing import read_personal, unknown_profile
from skillc.engine.project.loading import Project, Scope, config_groups, missing_sources
from skillc.engine.project.packages import matching_folders, nested_repository
from skillc.engine.project.record import SHARED_RECORDS, Line, Records
