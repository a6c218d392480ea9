"""Who may use each route. A route that is not listed here keeps the server from starting."""

from enum import StrEnum

from fastapi import Request

from rotowalk.errors import Forbidden, NotFound
from rotowalk.store import projects
from rotowalk.store.accounts import Credential
from rotowalk.store.callers import SUBJECTS, Caller
from rotowalk.store.states import Role


class Anyone(StrEnum):
    SIGNED_IN = "signed in"
    """The route keeps to what is the caller's own."""
    OWNER = "owner"


_ROUTES = {
    Anyone.SIGNED_IN: """
        get_me rename_me change_password list_tokens create_token revoke_token join_project
        list_projects create_project list_engines list_formats list_videos list_sessions list_jobs
        list_trash get_queue propagate_all get_upload abandon_upload
    """,
    Role.VIEWER: """
        get_project list_members remove_member get_dashboard export_project
        get_video get_frame get_frames get_superpixels get_session get_keyframes
        get_mask get_masks get_path get_suggestions get_quality get_frame_qualities get_timeline
        list_comments get_history export get_job get_result cancel_job
    """,
    Role.ANNOTATOR: """
        upload_video add_demo_video begin_upload put_part segment next_task
        create_session patch_session delete_session put_keyframe delete_keyframe post_prompt
        anticipate confirm dismiss undo redo restore_revision propagate import_annotations
        put_object delete_object mark_absent mark_present clear set_attribute lock unlock
        swap split merge submit withdraw add_comment resolve_comment restore
    """,
    Role.REVIEWER: "assign approve send_back change_video delete_video",
    Role.ADMIN: """
        change_project delete_project change_member list_invitations invite withdraw_invitation
        destroy empty_trash
    """,
    Anyone.OWNER: "list_files add_video_in_place get_metrics",
}
RULES = {name: rule for rule, names in _ROUTES.items() for name in names.split()}
"""By the route's name. A role is in the project of what its path names. Where that names nothing,
the route itself requires the role in the project that the request chooses."""


async def check_access(request: Request) -> None:
    caller: Caller = request.state.caller
    rule = RULES[name := request.scope["route"].name]
    if caller.credential == Credential.METRICS and name != "get_metrics":
        raise Forbidden("this token can only read the metrics")
    if rule == Anyone.OWNER and not caller.is_owner:
        raise Forbidden("only the owner of this server may do that")
    subject, subject_id = request.state.subject
    if isinstance(rule, Role) and request.path_params and subject in SUBJECTS:
        if caller.role is None:  # The same whether it is somebody else's or nobody's.
            raise NotFound(f"there is no {SUBJECTS[subject]} with the id {subject_id!r}")
        projects.require(caller.role, rule)
