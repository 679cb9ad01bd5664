"""Which skills the tools have loaded, by their own logs. Only names and times leave a log."""

from skillc.usage.report import SkillUsage, ToolLogs, Usage, usage_in, usage_of

__all__ = ["SkillUsage", "ToolLogs", "Usage", "usage_in", "usage_of"]
