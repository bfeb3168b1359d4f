"""Lets through only the person who has the printed link, and only from the app's own pages."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sapwood.language import LANGUAGES, Language, say

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under "no-referrer", a browser would send our own forms with a null Origin.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LANGUAGE_COOKIE = "sapwood-lang"


class Guard:
    """Also settles the language, since even a refusal needs one."""

    def __init__(self, app: ASGIApp, token: str, ticket: str, port: int, lang: Language) -> None:
        """The `ticket` admits one visit, as the token does any number."""
        self.app, self.token, self.lang = app, token, lang
        self.ticket: str | None = ticket
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        # Cookies ignore ports, so two apps at once would otherwise shut each other out.
        self.cookie = f"sapwood-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        asked = (request.query_params.get("lang"), request.cookies.get(_LANGUAGE_COOKIE), self.lang)
        request.state.lang = lang = next(each for each in asked if each in LANGUAGES)
        refusal = self._refusal(request)
        cookies = {}
        if not refusal and self._is_invited(request):
            cookies[self.cookie] = self.token
            if _matches(request.query_params["token"], self.ticket):
                self.ticket = None
        if not refusal and lang == asked[0]:
            cookies[_LANGUAGE_COOKIE] = lang

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                for name, value in cookies.items():
                    headers.append("Set-Cookie", f"{name}={value}; HttpOnly; Path=/; SameSite=Strict")
            await send(message)

        respond = PlainTextResponse(say(refusal, lang), 403) if refusal else self.app
        await respond(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> str | None:
        host = request.headers.get("host", "").lower()
        if host not in self.hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "app.refused_origin"
        if self._is_invited(request):
            return None
        if not _matches(request.cookies.get(self.cookie), self.token):
            return "app.refused_token"
        # A page on another port of this machine counts as the same site, so the browser attaches our cookie for it.
        return "app.refused_origin" if request.headers.get("sec-fetch-site") in ("same-site", "cross-site") else None

    def _is_invited(self, request: Request) -> bool:
        return any(_matches(request.query_params.get("token"), secret) for secret in (self.token, self.ticket))


def _matches(text: str | None, secret: str | None) -> bool:
    return text is not None and secret is not None and text.isascii() and secrets.compare_digest(text, secret)
