"""A person at the page, who only taps. The tests and the README's pictures both use him."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.cli.table.server.serving import Client

VIEWPORTS = {
    "small phone": {"width": 360, "height": 640},
    "phone": {"width": 390, "height": 760},
    "desktop": {"width": 1280, "height": 800},
}

_SETTLED = """question => {
  const table = document.querySelector('.table');
  return table?.dataset.question && table.dataset.question !== question
    && table.ariaBusy !== 'true' && !document.querySelector('.spinner');
}"""
_PATIENT = "{ let now = 0; performance.now = () => (now += 1000); }"


class Visitor:
    def __init__(self, page, url):
        self.page, self.url, self.port = page, url, urlsplit(url).port

    def go_home(self):
        self.page.goto(self.url + "/#/")
        self.page.wait_for_selector(".games")

    def join(self, table, lines=(), **answers):
        """Open a game that this phone has begun, and played so far."""
        self.go_home()
        phone = Client(self.port)
        phone.cookies = {one["name"]: one["value"] for one in self.page.context.cookies()}
        game = phone.begin(table, **answers)
        for line in lines:
            assert "error" not in (outcome := phone.ask(game, line=line)["outcome"]), outcome
        self.open(f"{self.url}/#/game/{game}")
        return game

    def open(self, link):
        self.page.goto(link)
        self.page.wait_for_selector(".table[data-question]")

    def type(self, line):
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press("/")
        self.page.fill(".typing input", line)
        self.page.keyboard.press("Enter")

    def close(self):
        self.tap("dialog header button")

    def wait_for_layout(self):
        for _frame in range(3):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def begin(self, table, names=(), **choices):
        self.go_home()
        self.page.click(f'a[href="#/new/{table}"]')
        self.fill_in(names, **choices)
        if table != "khrest-solve":
            self.play(".form > .primary")

    def fill_in(self, names=(), **choices):
        """A table's form. A number is an option's place."""
        page = self.page
        page.wait_for_selector("form")
        for seat, name in enumerate(names):
            if page.locator(".names input").count() <= seat:
                page.click(".names > button")
            page.locator(".names input").nth(seat).fill(name)
        if choices:
            page.click("summary")
        for name, value in choices.items():
            field = page.locator(f'[name="{name}"]')
            if field.first.get_attribute("type") == "radio":
                field.nth(value).check()
            elif field.get_attribute("inputmode") == "numeric":
                field.fill(value)
            else:
                field.select_option(value)

    def catch_up(self, question):
        """Without waiting for the page's next look at the game."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        self.page.wait_for_selector(f'.table[data-question="{question}"]')

    def tap(self, *selectors):
        for selector in selectors:
            self.page.locator(selector).last.click()

    def play(self, *selectors):
        """Tap these, and wait for the step that the last of them makes."""
        question = self.page.evaluate("document.querySelector('.table')?.dataset.question")
        self.tap(*selectors)
        self.page.wait_for_function(_SETTLED, arg=question, polling=10)
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "too wide"

    def card(self, name):
        self.play(f'[data-pick="{name}"]')

    def score(self, points):
        self.play(*(f'.digit:text-is("{digit}")' for digit in str(points)), ".enter")

    def dice(self, first, second):
        self.play(*(f'.faces [aria-label="{face}"]' for face in (first, second)))

    def move(self, uci):
        squares = [f'.squares [aria-label="{square}"]' for square in (uci[:2], uci[2:4])]
        self.play(*squares, *(f'dialog [aria-label="{piece}" i]' for piece in uci[4:]))

    def act(self, action, then=()):
        """In Khrendiki."""
        if action.verb in ("take", "pass"):
            words = {"take": "Take|Взять", "pass": "Pass|Пас"}[action.verb]
            return self.play(f'.actions button:text-matches("{words}")')
        first = ".stock button" if action.verb == "draw" else f'[data-cell="{action.cell}"]'
        return self.play(first, *then)

    def take_a_turn(self):
        """In Khrendiki: take if a line stands, and otherwise flip, draw or pass."""
        choices = (
            ".actions .primary",
            ".cell:enabled:not(.beatable)",
            ".actions button:not(.quiet)",
        )
        self.play(next(filter(self.sees, choices)))

    def sees(self, selector):
        return self.page.locator(selector).count() > 0

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()


@contextmanager
def visiting(browser, url, viewport="phone", locale="en", scale=1, hasty=False):
    """A console error fails, as does a request to any other address.

    A control that has just changed ignores a tap. Unless he is `hasty`, he has always waited.
    """
    faults = []
    with browser.new_context(
        viewport=VIEWPORTS[viewport],
        locale=locale,
        device_scale_factor=scale,
        reduced_motion="reduce",
    ) as context:
        page = context.new_page()
        if not hasty:
            page.add_init_script(_PATIENT)
        page.set_default_timeout(300_000)  # A table may have kernels to compile.
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request", lambda sent: sent.url.startswith((url, "data:")) or faults.append(sent.url)
        )
        yield Visitor(page, url)
    assert faults == []
