"""The stages from declared skills to checked outputs: resolve, place, render and check."""

from skillc.engine.compile.catalogs import catalog_of, runnables_of, text_output, writer_of
from skillc.engine.compile.checking import check, listed_for
from skillc.engine.compile.compilation import Compilation, CompiledScope, equip, supply
from skillc.engine.compile.equipping.wanted import wanted_of
from skillc.engine.compile.key_losses import lost_keys
from skillc.engine.compile.outputs import ALL_HOOKS, add_entries, with_shared_parts
from skillc.engine.compile.placing import broken_link, place
from skillc.engine.compile.rendering import CompiledSkill, render
from skillc.engine.compile.resolving import resolve
from skillc.engine.compile.shared_files import INDEX_SECTION, assemble, index_entries
from skillc.engine.compile.skill_rendering import specialized_whole
from skillc.engine.compile.skill_tests import offline_results, own_skills, prompt_cases
