"""What each kind of job does. Any of them can be killed at any point and started again."""

from rotowalk.store.states import JobKind
from rotowalk_worker.tasks import exporting, importing, reading, tracking

TASKS = {
    JobKind.INGEST: reading.ingest,
    JobKind.COPY: reading.copy,
    JobKind.DOWNLOAD: tracking.download,
    JobKind.GRAPH: tracking.graph,
    JobKind.PROPAGATE: tracking.propagate,
    JobKind.EXPORT: exporting.export,
    JobKind.PREVIEW: importing.preview,
    JobKind.IMPORT: importing.import_annotations,
}
