"""What every reader produces: immutable runs, slim enough to keep 100,000 in memory."""

from site_builder.model.hardware import UNKNOWN_HARDWARE, Hardware, hardware_named
from site_builder.model.measurement import Measurement
from site_builder.model.run import (
    NO_DETAILS,
    STATUSES,
    Credit,
    Details,
    Origin,
    Pairing,
    References,
    Run,
    Status,
)
from site_builder.model.setting import (
    UNKNOWN_WORKLOAD,
    Facts,
    Host,
    Kernel,
    Metric,
    Parameter,
    Protocol,
    Workload,
    facts,
    parameter_of,
    workload_of,
)

__all__ = [
    "NO_DETAILS",
    "STATUSES",
    "UNKNOWN_HARDWARE",
    "UNKNOWN_WORKLOAD",
    "Credit",
    "Details",
    "Facts",
    "Hardware",
    "Host",
    "Kernel",
    "Measurement",
    "Metric",
    "Origin",
    "Pairing",
    "Parameter",
    "Protocol",
    "References",
    "Run",
    "Status",
    "Workload",
    "facts",
    "hardware_named",
    "parameter_of",
    "workload_of",
]
