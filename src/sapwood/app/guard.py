"""Lets through only the person who has the printed link, and only from the app's own pages."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as AsgiMessage

from sapwood.language import LANGUAGES, Language, Message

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
        self._app = app
        self._token = token
        self._ticket: str | None = ticket
        self._default_lang: Language = lang
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        # Cookies ignore ports, so two apps at once would otherwise shut each other out.
        self._token_cookie = f"sapwood-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        lang = self._language(request)
        request.state.lang = lang

        refusal = self._refusal(request)
        if refusal:
            response = PlainTextResponse(refusal.text(lang), 403)
            await response(scope, receive, _with_headers(send, cookies={}))
        else:
            cookies = self._admit(request, lang)
            await self._app(scope, receive, _with_headers(send, cookies))

    def _language(self, request: Request) -> Language:
        for asked in (request.query_params.get("lang"), request.cookies.get(_LANGUAGE_COOKIE)):
            if asked in LANGUAGES:
                return asked
        return self._default_lang

    def _refusal(self, request: Request) -> Message | None:
        host = request.headers.get("host", "").lower()
        own_origin = f"http://{host}"
        if host not in self._hosts or request.headers.get("origin", own_origin) != own_origin:
            return Message("app.refused_origin")
        if self._is_invited(request):
            return None
        if not _matches(request.cookies.get(self._token_cookie), self._token):
            return Message("app.refused_token")
        # A page on another port of this machine counts as the same site, so the browser attaches our cookie for it.
        if request.headers.get("sec-fetch-site") in ("same-site", "cross-site"):
            return Message("app.refused_origin")
        return None

    def _is_invited(self, request: Request) -> bool:
        given = request.query_params.get("token")
        return _matches(given, self._token) or _matches(given, self._ticket)

    def _admit(self, request: Request, lang: Language) -> dict[str, str]:
        """Use up the ticket if the request has it, and return the cookies to set."""
        cookies = {}
        if self._is_invited(request):
            cookies[self._token_cookie] = self._token
        if _matches(request.query_params.get("token"), self._ticket):
            self._ticket = None
        if request.query_params.get("lang") == lang:
            cookies[_LANGUAGE_COOKIE] = lang
        return cookies


def _with_headers(send: Send, cookies: dict[str, str]) -> Send:
    async def send_with_headers(message: AsgiMessage) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
            for name, value in cookies.items():
                headers.append("Set-Cookie", f"{name}={value}; HttpOnly; Path=/; SameSite=Strict")
        await send(message)

    return send_with_headers


def _matches(text: str | None, secret: str | None) -> bool:
    if text is None or secret is None:
        return False
    return text.isascii() and secrets.compare_digest(text, secret)
