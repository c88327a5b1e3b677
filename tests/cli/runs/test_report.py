import base64
import re
from xml.etree import ElementTree

from podarki.cli.document import Bars, Curve, Distribution, Table
from podarki.cli.render.report import Report, report_html
from podarki.solvers.estimates import share

HOSTILE = "<script>alert('$\\frac$')</script>"


def test_every_word_stays_text_and_every_plot_is_drawn():
    plots = [
        Distribution(HOSTILE, HOSTILE, HOSTILE, {HOSTILE: {2: 5, 4: 1}, "б": {-3: 1, 10**7: 2}}),
        Distribution("one value", "x", "y", {"": {7: 1}}),
        Distribution("empty", "x", "y", {"": {}}),
        Bars(HOSTILE, HOSTILE, [(HOSTILE, share(0, 1)), ("all", share(9, 9))]),
        Curve(HOSTILE, HOSTILE, HOSTILE, [(x, share(x, 5000)) for x in range(5000)]),
        Curve("empty", "x", "y", []),
    ]
    table = Table(HOSTILE, [HOSTILE] * 2, [[HOSTILE] * 2], HOSTILE)
    page = report_html(Report("en", HOSTILE, HOSTILE, [table, *plots], HOSTILE, HOSTILE))
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    pictures = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)
    assert len(pictures) == len(plots) == page.count("src=")
    for picture in pictures:
        tags = {element.tag for element in ElementTree.fromstring(base64.b64decode(picture)).iter()}
        assert "{http://www.w3.org/2000/svg}path" in tags
        assert not any(tag.endswith("script") for tag in tags)
