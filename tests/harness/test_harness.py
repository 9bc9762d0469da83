"""The harness catches what it promises to, and leaves the process fit for other kinds of test."""

import asyncio

import pytest
from django.contrib.auth import get_user_model
from django.db import connection


@pytest.mark.parametrize(
    ("html", "error"),
    [
        ("<script>throw new Error('broken')</script>", "broken"),
        ("<script>console.error('complaint')</script>", "complaint"),
        ("""<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p style="top:0">""", "Policy"),
    ],
)
def test_a_visitor_collects_errors_and_csp_violations(visitor, html, error):
    page = visitor()
    with page.expect_event("pageerror" if error == "broken" else "console"):
        page.set_content(html)
    assert error in visitor.errors.pop()


@pytest.mark.slow
async def test_async_tests_run_while_chromium_is_open(chromium):
    assert asyncio.get_running_loop() is not chromium.loop


@pytest.mark.slow
def test_orm_tests_run_on_the_chosen_database_while_chromium_is_open(chromium, db, request):
    assert not get_user_model().objects.filter(pk=0).exists()
    assert connection.vendor == ("postgresql" if request.config.getoption("--postgres") else "sqlite")
