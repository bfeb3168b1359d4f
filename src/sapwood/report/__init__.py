"""The one-file HTML report, and the parts of it that the terminal and the app share. None loads matplotlib."""

from sapwood.report.page import Provenance, build_report
from sapwood.report.rendering import BASE_CSS
from sapwood.report.sentences import conclusion
from sapwood.report.svg import tree_svg

__all__ = ["BASE_CSS", "Provenance", "build_report", "conclusion", "tree_svg"]
