from django.urls import include, path

from review.views import accounts, correcting, overview, pairs, team, workspace

in_project = [
    path("", overview.overview, name="overview"),
    path("probe/", overview.probe, name="probe"),
    path("missing/", overview.generate_missing, name="generate_missing"),
    path("review/", workspace.review, name="review"),
    path("review/why/", workspace.why, name="why"),
    path("review/prompt/", workspace.exact_prompt, name="exact_prompt"),
    path("review/check/", correcting.check, name="check_correction"),
    path("review/left/", workspace.left, name="left"),
    path("pairs/", pairs.browse, name="pairs"),
    path("pairs/selection/", pairs.change_selection, name="change_selection"),
    path("pairs/<int:pk>/", pairs.pair_page, name="pair"),
    path("team/", team.team_page, name="team"),
]
urlpatterns = [
    path("link/<slug:secret>/", accounts.link, name="link"),
    path("projects/<str:project>/", include(in_project)),
]
