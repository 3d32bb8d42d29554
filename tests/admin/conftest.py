import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

from tests.admin.visiting import Visitor


@pytest.fixture
def staff(configure):
    """Signs in a new staff user who has the permissions named."""

    def sign_in(name, *permissions):
        user = User.objects.create_user(name, is_staff=True)
        user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
        assert user.user_permissions.count() == len(permissions)
        client = Client(enforce_csrf_checks=True)
        client.force_login(user)
        return Visitor(client)

    return sign_in


@pytest.fixture
def alice(staff):
    """A user who may do everything."""
    keys = ("view_apikey", "add_apikey", "change_apikey")
    return staff("alice", "view_indexedjournal", "review_journal", "erase_journal", *keys)
