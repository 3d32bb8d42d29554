"""Export a journal, and import one, plain claims or chat transcripts."""

from belief_journal.transfer.exporting import export_lines
from belief_journal.transfer.importing import BadFile, Imported, ImportStopped, import_file

__all__ = ["BadFile", "ImportStopped", "Imported", "export_lines", "import_file"]
