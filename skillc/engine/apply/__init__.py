"""The plan and apply stages: from outputs to changes on the disk."""

from skillc.engine.apply.applying import apply
from skillc.engine.apply.boundaries import overlaps
from skillc.engine.apply.history import History
from skillc.engine.apply.plan import Plan
from skillc.engine.apply.planning import plan_build, plan_clean
