"""Checks between the keys of one subagent, server or hook."""

from skillc.frontends.equipment_checks.agents import check_agent
from skillc.frontends.equipment_checks.hooks import check_hook
from skillc.frontends.equipment_checks.servers import check_server

__all__ = ["check_agent", "check_hook", "check_server"]
