"""The example site for gunicorn, with a trivial DRF view to compare the API with."""

from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()

from django.urls import path  # noqa: E402
from rest_framework.response import Response  # noqa: E402
from rest_framework.views import APIView  # noqa: E402

from example_project.urls import urlpatterns  # noqa: E402


class Trivial(APIView):
    authentication_classes = permission_classes = ()

    def get(self, request):
        return Response({"ok": True})


urlpatterns.append(path("trivial/", Trivial.as_view()))
