from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularSwaggerView

from belief_journal.api.schema import SchemaView

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/", include("belief_journal.api.urls")),
    path("api/schema/", SchemaView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerView.as_view(), name="api-docs"),
]
