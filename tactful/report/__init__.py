"""What a replay comes to: its counts, its cost, and a page that shows why."""

from tactful.report.destination import check_destination, save
from tactful.report.forecast import forecast
from tactful.report.page import render_page
from tactful.report.summary import Summary
from tactful.report.transcript import Transcript

__all__ = ["Summary", "Transcript", "check_destination", "forecast", "render_page", "save"]
