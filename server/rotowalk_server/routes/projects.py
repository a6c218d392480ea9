"""Projects, their members, and the work in them."""

from fastapi import APIRouter

from rotowalk.errors import Forbidden
from rotowalk.store import appraisals, comments, dashboards, invitations, projects, tasks
from rotowalk.store.database import Transaction
from rotowalk.store.states import Role, Status
from rotowalk.store.tables import AppraisalRow, ProjectRow, SessionRow, UserRow
from rotowalk_server.context import TheCaller, TheStore, TheWriter
from rotowalk_server.schemas.accounts import Code, Naming
from rotowalk_server.schemas.base import Items
from rotowalk_server.schemas.projects import (
    Dashboard,
    Invitation,
    Member,
    NewInvitation,
    NewRole,
    Project,
    ProjectChange,
    Task,
)

router = APIRouter(tags=["projects"])


@router.get("/projects")
def list_projects(caller: TheCaller, store: TheStore) -> Items[Project]:
    """Those that the caller is in, oldest first."""
    with store.reading() as db:
        return Items(items=[_project(db, *each) for each in projects.of_user(db, caller.id)])


@router.post("/projects", status_code=201)
def create_project(body: Naming, caller: TheCaller, writer: TheWriter) -> Project:
    """The owner can, and so can the admin of any project. They become its admin."""

    def create(db: Transaction) -> str:
        if not projects.may_create(db, db.get_one(UserRow, caller.id)):
            raise Forbidden("only the owner and a project's admins can make a project")
        return projects.create(db, caller.id, body.name).id

    return get_project(writer.once(create, body), caller, writer.store)


@router.post("/me/projects")
def join_project(body: Code, caller: TheCaller, writer: TheWriter) -> Project:
    """Accept an invitation with the account that the caller has."""
    project_id = writer.once(lambda db: invitations.accept(db, body.code, caller.id), body)
    return get_project(project_id, caller, writer.store)


@router.get("/projects/{project_id}")
def get_project(project_id: str, caller: TheCaller, store: TheStore) -> Project:
    with store.reading() as db:
        projects.choose(db, caller.id, project_id, Role.VIEWER)
        role = projects.role_in(db, caller.id, project_id)
        return _project(db, db.get_one(ProjectRow, project_id), role)


@router.patch("/projects/{project_id}")
def change_project(
    project_id: str, body: ProjectChange, caller: TheCaller, store: TheStore
) -> Project:
    with store.writing() as db:
        project = db.get_one(ProjectRow, project_id)
        for name, value in body.model_dump(exclude_none=True).items():
            setattr(project, name, [*dict.fromkeys(value)] if name == "classes" else value)
    return get_project(project_id, caller, store)


@router.delete("/projects/{project_id}", status_code=204)
def delete_project(project_id: str, store: TheStore) -> None:
    """It must have no videos, not even in its trash."""
    with store.writing() as db:
        projects.close(db, project_id)


@router.get("/projects/{project_id}/members")
def list_members(project_id: str, store: TheStore) -> Items[Member]:
    with store.reading() as db:
        found = projects.members(db, project_id)
        return Items(items=[Member(id=u.id, name=u.name, role=Role(role)) for u, role in found])


@router.put("/projects/{project_id}/members/{user_id}", status_code=204)
def change_member(project_id: str, user_id: str, body: NewRole, store: TheStore) -> None:
    with store.writing() as db:
        projects.set_role(db, project_id, user_id, body.role)


@router.delete("/projects/{project_id}/members/{user_id}", status_code=204)
def remove_member(project_id: str, user_id: str, caller: TheCaller, store: TheStore) -> None:
    """An admin can remove anybody, and anybody can leave. Their work stays."""
    projects.require(caller.role, Role.VIEWER if user_id == caller.id else Role.ADMIN)
    with store.writing() as db:
        projects.set_role(db, project_id, user_id, None)


@router.get("/projects/{project_id}/invitations")
def list_invitations(project_id: str, store: TheStore) -> Items[Invitation]:
    with store.reading() as db:
        return Items(items=[*map(Invitation.model_validate, invitations.pending(db, project_id))])


@router.post("/projects/{project_id}/invitations", status_code=201)
def invite(project_id: str, body: NewRole, caller: TheCaller, store: TheStore) -> NewInvitation:
    """It works once, for 7 days."""
    with store.writing() as db:
        row, code = invitations.create(db, project_id, body.role, caller.id)
    return NewInvitation.model_validate({**vars(row), "code": code})


@router.delete("/projects/{project_id}/invitations/{invitation_id}", status_code=204)
def withdraw_invitation(project_id: str, invitation_id: str, store: TheStore) -> None:
    with store.writing() as db:
        invitations.withdraw(db, project_id, invitation_id)


@router.get("/projects/{project_id}/dashboard")
def get_dashboard(project_id: str, store: TheStore) -> Dashboard:
    """Totals for each assignee. `GET /videos` has the same for each video."""
    with store.reading() as db:
        return Dashboard.model_validate(dashboards.of_project(db, project_id))


@router.post("/projects/{project_id}/next-task")
def next_task(project_id: str, caller: TheCaller, store: TheStore) -> Task:
    """Take up what was sent back, a review, an assignment, or else the oldest free video."""
    with store.writing(caller.id) as db:
        session = tasks.next_for(db, project_id, caller.id, caller.role or Role.ANNOTATOR)
    if session is None:
        return Task(session_id=None, frame=0)
    appraisals.refresh(store, SessionRow.id == session.id)
    with store.reading() as db:
        frame = (
            comments.first_open_frame(db, session.id) if session.status == Status.RETURNED else None
        )
        appraisal = db.get(AppraisalRow, session.id)
        if frame is None and appraisal and appraisal.suggestions:
            frame = appraisal.suggestions[0]["frame"]
    return Task(session_id=session.id, frame=session.start if frame is None else frame)


def _project(db: Transaction, row: ProjectRow, role: Role | None) -> Project:
    members = len(projects.members(db, row.id))
    return Project.model_validate({**vars(row), "role": role, "members": members})
