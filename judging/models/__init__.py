"""The tables of studies, participants, matches and ballots. Their rules are in `judging.domain`."""

from judging.models.audit import AuditEntry
from judging.models.ballots import Ballot, BallotAnswer, Choice, Hit, Judgement, Measure
from judging.models.consent import Consent, ConsentText, Question, Recorded, Reply
from judging.models.designs import CopiedData, Preregistration
from judging.models.imports import Import, PendingFile
from judging.models.matches import Assignment, Match, Round, Seat
from judging.models.memberships import Invitation, LinkHolder, Membership
from judging.models.participants import Participant, Role
from judging.models.questions import BallotQuestion
from judging.models.studies import Context, Study
from judging.models.tokens import ApiToken

__all__ = [
    "ApiToken",
    "Assignment",
    "AuditEntry",
    "Ballot",
    "BallotAnswer",
    "BallotQuestion",
    "Choice",
    "Consent",
    "ConsentText",
    "Context",
    "CopiedData",
    "Hit",
    "Import",
    "Invitation",
    "Judgement",
    "LinkHolder",
    "Match",
    "Measure",
    "Membership",
    "Participant",
    "PendingFile",
    "Preregistration",
    "Question",
    "Recorded",
    "Reply",
    "Role",
    "Round",
    "Seat",
    "Study",
]
