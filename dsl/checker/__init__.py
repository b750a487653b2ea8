"""From sources to a checked ruleset: parse, merge, declare names, infer types, check bodies."""

from collections.abc import Sequence

from ..source import Source
from ..tree import declarations as d
from ..tree.checked import Checked
from ..tree.nodes import Broken, Expr
from ..types import Basic
from . import components, rules, signatures, statements
from .context import Context, Scope
from .expressions import expect, infer
from .findings import Findings
from .heading import MOST_PLAYERS, Heading, check_lines, heading
from .merge import File, Finder, Merged, gather, merge, read
from .namespaces import declare
from .scenarios import scenario

__all__ = ["check", "survey"]


def check(
    sources: Sequence[Source],
    find: Finder,
    scenarios: Sequence[Source] = (),
    questions: Sequence[Expr] = (),
) -> Checked:
    """Check a game and its expansions, or raise `RulesError` with all that is wrong.

    `find(source, name)` gives the file that `source` extends by that name, as the same object
    each time, or None. A name with a suffix asks for a card sheet, as CSV.
    `scenarios` are files that hold only scenarios. `questions` are further
    expressions to give types and meanings to.
    """
    findings = Findings()
    extra = [read(source) for source in scenarios]
    for file in extra:
        findings.add(file.diagnostics)
    files = _files(sources, find, findings)
    merged = merge(files, findings)
    head = heading(files, findings)
    ctx = _examined(merged, head, findings)
    given = [file for file in files if file.source in sources]
    tests = _scenarios(given, extra, findings)
    for test in tests:
        scenario(ctx, test, head.players)
    for question in questions:
        ctx.nameable(question, infer(ctx, question, Scope(me=True)))
    for postponed in ctx.attempt.afterwards:
        postponed()
    rules.blocks(ctx)
    if findings.errors():
        raise findings.failure()
    return _checked(ctx, files, merged, head, tests)


def survey(source: Source, find: Finder, scenarios: Sequence[Source]) -> tuple[list[File], Context]:
    """For editors: all the files, and the meanings and types that errors leave standing."""
    findings = Findings()
    files, extra = gather([source], find)[0], [read(each) for each in scenarios]
    head = heading(files, findings)
    ctx = _examined(merge(files, findings), head, findings)
    for test in _scenarios([file for file in files if file.source is source], extra, findings):
        scenario(ctx, test, head.players)
    return [*files, *extra], ctx


def _examined(merged: Merged, head: Heading, findings: Findings) -> Context:
    most_seats = head.players.most if head.players else MOST_PLAYERS
    ctx = Context(declare(merged, findings), findings, most_seats)
    signatures.work_out(ctx, merged)
    _check_rules(ctx, merged)
    return ctx


def _files(sources: Sequence[Source], find: Finder, findings: Findings) -> list[File]:
    files, problems = gather(sources, find)
    findings.add(problems)
    for file in files:
        findings.add(file.diagnostics)
        findings.excused.update(word for broken in file.unread for word in broken.words)
        findings.excuses_all |= any(it.words[:3:2] == ("cards", "from") for it in file.unread)
    # Without all of its files, most names in a ruleset would be unknown.
    if problems or any(map(_may_extend_more, files)):
        raise findings.failure()
    return files


def _may_extend_more(file: File) -> bool:
    return any(
        isinstance(line, Broken) and line.words[:1] in (("extends",), ("use",))
        for line in file.declarations
    )


def _check_rules(ctx: Context, merged: Merged) -> None:
    for rule in merged.rules:
        _check_rule(ctx, rule)
    for hook in merged.hooks:
        if isinstance(hook.rule, d.Trigger):
            rules.trigger(ctx, hook.rule, on_card=hook.card is not None)
    rules.offers(ctx, [rule for rule in merged.rules if isinstance(rule, d.Window)])


def _check_rule(ctx: Context, rule: d.Declaration) -> None:
    match rule:
        case d.Each():
            components.each(ctx, rule)
        case d.Board():
            components.board(ctx, rule)
        case d.Card():
            components.card(ctx, rule)
            for block in rule.blocks:
                rules.action(ctx, block, on_card=True)
        case d.Zone():
            components.zone(ctx, rule)
        case d.Variable():
            components.variable(ctx, rule)
        case d.Note():
            components.note(ctx, rule)
        case d.FinalMeasure():
            statements.measure(ctx, rule.measure, signatures.owner_scope(rule))
        case d.Require():
            rules.requirement(ctx, rule, Scope())
        case d.Action():
            rules.action(ctx, rule, on_card=False)
        case d.Effect():
            statements.effect(ctx, rule)
        case d.Window():
            rules.window(ctx, rule)
        case d.Phase():
            rules.phase(ctx, rule)
        case d.Winner():
            rules.winner(ctx, rule)
        case d.Payoff():
            expect(ctx, rule.value, Scope(me=True), Basic.NUMBER)
            expect(ctx, rule.condition, Scope(), Basic.BOOLEAN)
        case d.Always():
            expect(ctx, rule.condition, Scope(), Basic.BOOLEAN)


def _scenarios(given: list[File], extra: list[File], findings: Findings) -> list[d.Scenario]:
    for file in extra:
        check_lines(file, findings)
        for line in file.declarations:
            if not isinstance(line, d.Scenario | d.Language | Broken):
                findings.error(line, "misplaced", "this file can hold only scenarios")
    lines = (line for file in (*given, *extra) for line in file.declarations)
    return [line for line in lines if isinstance(line, d.Scenario)]


def _checked(
    ctx: Context, files: list[File], merged: Merged, head: Heading, tests: list[d.Scenario]
) -> Checked:
    assert head.players is not None and head.winner is not None
    extended = {source for file in files for source in file.ancestors}
    leaves = [file for file in files if file.source not in extended]
    members = (member for each in merged.every(d.Each) for member in each.members)
    order = [file.source for file in files]
    measures = sorted(
        ctx.measures.items(), key=lambda it: (order.index(it[1].span.source), it[1].span.line)
    )
    return Checked(
        sources=tuple(file.source for file in files),
        sheets=tuple(dict.fromkeys(sheet for file in files for sheet in file.sheets.values())),
        ancestors=merged.ancestors,
        title=(leaves[0] if len(leaves) == 1 else next(f for f in files if not f.is_library)).title,
        players=head.players,
        options={option.name.text: option for option in merged.every(d.Option)},
        requirements=merged.every(d.Require),
        boards=merged.every(d.Board),
        cards=merged.every(d.Card),
        traits={name: ctx.types[site.name] for name, site in ctx.names.traits.items()},
        card_sights=tuple(member for member in members if isinstance(member, d.Sight)),
        zones=merged.every(d.Zone),
        variables=merged.every(d.Variable),
        notes=merged.every(d.Note),
        defines=merged.every(d.Define),
        replaced=merged.replaced,
        actions={action.name.text: action for action in merged.every(d.Action)},
        effects={effect.name.text: effect for effect in merged.every(d.Effect)},
        hooks=merged.hooks,
        phases=merged.every(d.Phase),
        winner=head.winner,
        payoff=head.payoff,
        always=merged.every(d.Always),
        final_measures=merged.every(d.FinalMeasure),
        measures=dict(measures),
        titles=ctx.titles,
        scenarios=tuple(tests),
        meanings=ctx.meanings,
        types=ctx.types,
        reassigned=frozenset(ctx.reassigned),
        recursive=frozenset(ctx.recursive),
        libraries=frozenset(file.source for file in files if file.is_library),
        warnings=ctx.findings.warnings(),
    )
