"""The planner's two pages: one question, and the plan."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.planner.interview import Interview
from analysis.planner.power_chart import power_chart
from analysis.planner.questions import BY_NAME, STEPS, Step
from botprize.base.errors import InputError
from judging.admin.request_actor import actor_of


def respond(request: HttpRequest) -> HttpResponse:
    """`ask` in the address names a question to show, and `answered` one whose `answer` is sent with it."""
    interview = Interview(request.GET, actor_of(request))
    if step := BY_NAME.get(request.GET.get("answered", "")):
        return _take_answer(request, interview, step)
    step = BY_NAME.get(request.GET.get("ask", ""))
    # A link may name the pilot without asking anything yet.
    if step or not interview.answers.keys() - {"pilot"}:
        return _ask(request, interview, step or STEPS[0], interview.form_for(step or STEPS[0]))
    return _show_plan(request, interview)


def _take_answer(request: HttpRequest, interview: Interview, step: Step) -> HttpResponse:
    form, reshapes = interview.form_for(step, request.GET), False
    if form.is_valid():
        try:
            reshapes = interview.record(step, request.GET.get("answer", "").strip())
        except InputError as error:
            form.add_error("answer", str(error))
    if "back" in request.GET:
        return redirect(_address(request, interview, interview.before(step) or step))
    if form.errors:
        return _ask(request, interview, step, form)
    is_done = "revising" in request.GET and not reshapes
    return redirect(_address(request, interview, None if is_done else interview.after(step)))


def _ask(request: HttpRequest, interview: Interview, step: Step, form: forms.Form) -> HttpResponse:
    context = {
        "step": step,
        "field": form["answer"],
        "answers": interview.answers.items(),
        "number": sum(STEPS.index(each) <= STEPS.index(step) for each in interview.asked_steps()),
        "total": len({step.name, *(each.name for each in interview.asked_steps())}),
        "has_previous": bool(interview.before(step)),
        "plan_address": _address(request, interview) if "revising" in request.GET else "",
    }
    return _render(request, "analysis/planner/question.html", context)


def _show_plan(request: HttpRequest, interview: Interview) -> HttpResponse:
    try:
        plan, fault = interview.plan(), ""
    except InputError as error:
        plan, fault = None, str(error)
    interview.fill_in_design(plan)
    shown = interview.shown_answers(plan)
    context = {
        "plan": plan,
        "fault": fault,
        "chart": plan and power_chart(plan),
        "answers": [(each, f"{_address(request, interview, each.step)}&revising=on") for each in shown],
    }
    return _render(request, "analysis/planner/plan.html", context)


def _address(request: HttpRequest, interview: Interview, step: Step | None = None) -> str:
    return f"{request.path}?{urlencode(interview.answers | ({'ask': step.name} if step else {}))}"


def _render(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | {"title": "Plan a study"} | context)
