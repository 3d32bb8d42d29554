"""The metrics page. The host mounts it where only its own monitoring can reach it."""

from __future__ import annotations

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from belief_journal.exceptions import JournalUnavailable
from belief_journal.monitoring.status import prometheus_text

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        return HttpResponse(prometheus_text(), content_type=_CONTENT_TYPE)
    except JournalUnavailable:
        return HttpResponse("Redis is unavailable.\n", content_type=_CONTENT_TYPE, status=503)
