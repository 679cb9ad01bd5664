"""The scan stage: from source folders to the skills that they declare."""

from skillc.engine.scan.declarations import Declarations, declarations_in
from skillc.engine.scan.exclusions import Exclusions, Rules, SourceRoot, is_litter
from skillc.engine.scan.reading_many import read_many
from skillc.engine.scan.recognise import LONE_ENDINGS, MAIN_FILES, UNWRITABLE, unusable_name
from skillc.engine.scan.scanner import Scanner
from skillc.engine.scan.scanning import Scan, scan
from skillc.engine.scan.sources import Source
