"""Every screen, on a small phone."""

import re

import pytest

from tests.cli.table.server.screens import TOURS
from tests.cli.table.server.visitor import visiting

INTERNAL_NAME = re.compile(
    r"\b(engine:|mc:|level:|shrewd|greedy|X[12]\b|seat 0|[a-z-]+=\w)|undefined|\{\w+\}"
)

_FAULTS = """() => {
  const top = [...document.querySelectorAll('dialog')].pop() ?? document.body, faults = [];
  const fault = (kind, part) => faults.push(`${kind}: ${part.textContent.slice(0, 40)}`);
  const sticksOut = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;
  for (const part of top.querySelectorAll(':not(svg *, script, option, .card *)')) {
    if (!part.checkVisibility()) continue;
    const boxes = [part.getBoundingClientRect()];
    for (const node of [...part.childNodes].filter(node => node.nodeType === Node.TEXT_NODE)) {
      const text = new Range();
      text.selectNode(node);
      boxes.push(...text.getClientRects());
    }
    const leaves = frame => boxes.some(box => box.width && sticksOut(box, frame));
    if (leaves({ left: 0, right: innerWidth })) fault('off the edge', part);
    for (let frame = part; frame !== top.parentElement; frame = frame.parentElement) {
      const confines = frame.matches('button') || getComputedStyle(frame).overflowX !== 'visible';
      if (confines && leaves(frame.getBoundingClientRect())) fault('cut off', part);
    }
  }
  for (const part of top.querySelectorAll('.table, .felt, .controls :is(button, a)')) {
    const hidesSome = part.matches('.table, .felt') && part.scrollHeight > part.clientHeight + 4;
    const { bottom } = part.getBoundingClientRect();
    if (hidesSome || bottom > innerHeight + 1) fault('under the fold', part);
  }
  const controls = document.querySelector('nav')?.getBoundingClientRect().top;
  for (const part of document.querySelectorAll('#table :is(#curve, .seat, #board, .card)')) {
    if (part.getBoundingClientRect().bottom > controls) fault('under the controls', part);
  }
  return faults;
}"""
_WORDS = """() => [document.body.innerText,
  ...[...document.querySelectorAll('[aria-label]')].map(part => part.ariaLabel)].join(' ')"""


def faults_of(visitor):
    visitor.page.evaluate(
        "document.querySelectorAll('dialog details').forEach(one => (one.open = true))"
    )
    visitor.wait_for_layout()
    names = [found[0] for found in INTERNAL_NAME.finditer(visitor.page.evaluate(_WORDS))]
    return visitor.page.evaluate(_FAULTS) + names


@pytest.mark.parametrize("language", ["ru", "en"])
@pytest.mark.parametrize("tour", TOURS)
def test_nothing_is_cut_off_and_no_internal_name_is_shown(
    browser, server, seed_one, tour, language
):
    with visiting(browser, server.url, "small phone", language) as visitor:
        faults = {name: faults_of(visitor) for name in tour(visitor, language)}
    report = [f"{name}: {fault}" for name, found in faults.items() for fault in found]
    assert not report, "\n".join(report)


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("width: 400px", "off the edge"),
        ("width: 20px", "cut off"),
        ("height: 500px", "under the fold"),
    ],
)
def test_the_check_itself(browser, server, style, fault):
    with visiting(browser, server.url, "small phone") as visitor:
        visitor.join("khrendiki-sheet")
        # A rule, since the key's own style would be lost when the page draws it again.
        rule = f".by-cards {{ {style} !important }}"
        visitor.page.evaluate("rule => document.styleSheets[0].insertRule(rule)", rule)
        assert any(found.startswith(fault) for found in faults_of(visitor))
