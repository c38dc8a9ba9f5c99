"""Signing in, the first run, and a library with no audio."""

from playwright.sync_api import expect

from tunehelm import Library
from tunehelm.web.server import running


def test_a_visitor_is_told_how_to_sign_in(page, server, link):
    page.goto(f"{server.url}#token=wrong")
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    expect(page.get_by_text("tunehelm token NAME")).to_be_visible()

    page.get_by_label("Link or token").fill(link)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Play my radio")).to_be_visible()
    assert "token" not in page.url

    page.get_by_role("button", name="signing out").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in with your link")).to_be_visible()
    page.errors[:] = [error for error in page.errors if "401" not in error]


def test_an_empty_home_under_a_sub_path_on_a_lan_opens_once_tracks_arrive(page, tmp_path):
    table = tmp_path / "tracks.csv"
    table.write_text(
        "playlist_id,track_id,title,artist\n"
        + "".join(f"p,t{n},Song {n},Artist {n}\n" for n in range(30))
    )
    with (
        Library.open(tmp_path / "home") as library,
        running(library, "http://nas.test/music", method="markov") as server,
    ):
        token = server.link().partition("#")[2]
        paths = []
        page.on("request", lambda it: paths.append(it.url.partition(str(server.address.port))[2]))
        page.goto(f"http://nas.test:{server.address.port}/music/#{token}")
        expect(page.get_by_text("tunehelm import ~/Music")).to_be_visible()
        assert not page.evaluate("isSecureContext")

        library.import_path(table)

        expect(page.get_by_text("nothing can play here")).to_be_visible()
        page.get_by_role("link", name="Make a mix").click()
        expect(page.get_by_role("list", name="Mix").get_by_role("listitem")).to_have_count(20)
        expect(page.get_by_role("button", name="Play")).to_have_count(0)
        assert all(path.startswith("/music/") for path in paths)
        page.get_by_role("button", name="Download").click()
        with page.expect_download() as started:
            page.get_by_role("button", name="XSPF").click()
        assert started.value.path().read_text().count("<track>") == 20
        page.close()
