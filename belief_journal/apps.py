from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class BeliefJournalConfig(AppConfig):
    name = "belief_journal"
    verbose_name = _("Belief Journal")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from belief_journal import checks, dispatch, signals
        from belief_journal.index.loss import was_indexed
        from belief_journal.store import loss

        checks.register()
        loss.was_indexed = was_indexed
        signals.work_waiting.connect(dispatch.wake)
