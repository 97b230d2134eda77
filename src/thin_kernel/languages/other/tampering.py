"""What the tampering rules can tell of files that no grammar reads."""

from thin_kernel.languages.shared.runner_settings import SettingConventions
from thin_kernel.languages.shared.tampering import TamperingConventions


class OtherSettings(SettingConventions):
    narrowing_options = ("--ignore", "--exclude")
    command_files = ("makefile", "justfile", r"(run[-_]?)?tests?(\.sh)?")
    not_tests = (r"\b(dist|build|coverage|target|vendor|git|docs?|examples?|fixtures|bench\w*)\b", r"\.\*$")


class OtherTampering(TamperingConventions):
    settings = OtherSettings()
    unparsed_suffixes = (".rb", ".php", ".cs", ".kt", ".scala", ".swift", ".c", ".cc", ".cpp", ".exs", ".dart", ".sh")
