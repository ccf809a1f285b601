"""Where a gem or a pod, whose specifications are Ruby, states its own version."""

from brownfield.languages.checks.own_version import QUOTED, VersionFiles

OWN_VERSION = VersionFiles(statements=((r".*\.(?:gem|pod)spec", rf"(\.version *= *){QUOTED}"),))
