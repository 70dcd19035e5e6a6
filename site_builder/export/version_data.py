"""What each version gained or lost, as published JSON."""

import msgspec

from site_builder.analysis.history.versions import VersionLog
from site_builder.export.timeline_data import metric_data
from site_builder.published.kernel import VersionData, VersionLogData


def version_log_data(log: VersionLog) -> VersionLogData:
    return VersionLogData(
        implementation=log.implementation,
        environment=log.setting.host.id,
        protocol=log.setting.protocol.key,
        metric=metric_data(log.setting.metric),
        threshold=log.threshold,
        versions=msgspec.convert(log.versions, list[VersionData], from_attributes=True),
    )
