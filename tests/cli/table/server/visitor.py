"""A person at the page, who only taps. The tests and the README's pictures both use him."""

from contextlib import contextmanager

VIEWPORTS = {
    "small phone": {"width": 360, "height": 640},
    "phone": {"width": 390, "height": 760},
    "desktop": {"width": 1280, "height": 800},
}

_SETTLED = """question => {
  const table = document.querySelector('.table');
  return table?.dataset.question && table.dataset.question !== question
    && table.ariaBusy !== 'true';
}"""
_PATIENT = "{ let now = 0; performance.now = () => (now += 1000); }"


class Visitor:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def begin(self, table, names=(), **choices):
        """Fill in a table's form. A choice of buttons is given by its place."""
        page = self.page
        page.goto(self.url)
        page.click(f'a[href="#/new/{table}"]')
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
        if table != "khrest-solve":
            self.play(".form > .primary")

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
        self.play(*(f'.squares [aria-label="{square}"]' for square in (uci[:2], uci[2:])))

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
        page.set_default_timeout(60_000)  # A table may have kernels to compile.
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request", lambda sent: sent.url.startswith((url, "data:")) or faults.append(sent.url)
        )
        yield Visitor(page, url)
    assert faults == []
