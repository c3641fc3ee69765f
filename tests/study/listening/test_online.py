"""What a server that faces the internet promises."""

import io
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import pytest
import requests
import soundfile
from listener import Listener, noise_with_tone, pitches

from earmark.study.listening import limits
from earmark.study.listening.limits import Limit, network_of
from earmark.study.listening.played import Played
from earmark.study.listening.store import AnswerStore, stored_answers, stored_listeners

ONLINE = {
    "address": "https://Lab.example:443/tones",
    "consent": "May we?",
    "completion_code": "C0DE",
    "screen_out_code": "NOPE",
    "redirect": "https://panel.example/done?who={id}",
}
OPEN = ONLINE | {"headphones": False}
PROXIED = {"Host": "lab.example", "Origin": "https://lab.example"}
AWAY = "203.0.113.7"  # only ever a label on a request that is made in this process


@pytest.fixture
def clock(monkeypatch):
    """The limits' clock stands still until a test moves it."""

    class Clock:
        now = 0.0
        monotonic = staticmethod(lambda: Clock.now)

    monkeypatch.setattr(limits, "time", Clock)
    return Clock


@pytest.mark.parametrize(
    ("task", "first", "second", "status"),
    [
        ({}, "127.0.0.1", "127.0.0.1", 200),
        ({}, "127.0.0.1", AWAY, 423),
        ({}, AWAY, AWAY, 423),
        ({}, AWAY, "127.0.0.1", 423),
        (OPEN, "127.0.0.1", "127.0.0.1", 423),
    ],
)
def test_an_id_alone_is_enough_only_at_the_laboratorys_own_computer(serve, task, first, second, status):
    app = serve(task)
    owner = Listener(app, "Ann", first, browser="a" * 32)
    assert Listener(app, "ann", first, browser="a" * 32).state["token"] == owner.state["token"]
    other = Listener(app, "ANN", second)
    assert other.reply.status_code == status
    assert (owner.state["token"] in other.reply.text) == (status == 200)


def test_a_listener_moves_with_their_own_link_or_on_a_trusted_network(serve):
    app = serve({})
    ann, bo = (Listener(app, name, AWAY).state for name in ("Ann", "Bo"))
    assert Listener(app, "Ann", AWAY, key=bo["link"].partition("#")[2]).reply.status_code == 423
    assert Listener(app, "Ann", AWAY, key=ann["link"].partition("#")[2]).state == ann
    assert Listener(serve({}, trusts_ids=True), "Ann", AWAY).state == ann


def test_only_those_invited_start_and_no_more_than_are_wanted(serve, own, earmark, folder):
    app = serve(OPEN | {"invited_only": True})
    assert "needs its own link" in Listener(app, "Zoë & co").state["error"]
    _, link, _ = earmark("listen", "tones", "--link", "Zoë & co")
    assert link.startswith("https://lab.example/tones/?PROLIFIC_PID=Zo%C3%AB+%26+co#")
    assert Listener(app, "Zoë & co", key=link.strip().partition("#")[2]).state["step"] == 0
    app = serve(OPEN | {"most_listeners": 2})
    assert [Listener(app, name).reply.status_code for name in "abc"] == [200, 200, 403]
    assert [Listener(app, "a", wish="afresh").reply.status_code for _ in range(3)] == [200, 200, 403]


def key_of(link):
    return link.strip().partition("#")[2]


@pytest.mark.parametrize("task", [OPEN, {}])
@pytest.mark.parametrize("order", [("impostor", "owner"), ("owner", "impostor")])
@pytest.mark.parametrize("proof", ["link", "experimenter"])
def test_an_impostor_neither_shuts_out_an_ids_owner_nor_counts_as_them(
    serve, earmark, folder, task, order, proof
):
    app, browsers = serve(task), {"owner": "a" * 32, "impostor": "b" * 32}

    def counted():
        return set(stored_answers(Played.load(folder / "tones")).get("response", []))

    for who in order:
        listener = Listener(app, "Ann", AWAY, browser=browsers[who], wish="afresh")
        assert listener.state["step"] == 0
        listener.finish(lambda _, who=who: "yes" if who == "owner" else "no")
        if who == "impostor":
            impostors_key = key_of(listener.state["link"])
    Listener(app, "Ann", AWAY, key=impostors_key)  # the link on the page proves nothing about the ID
    assert counted() == set()
    assert earmark("answers", folder)[2].count("'Ann' is left out of tones: not confirmed as the owner") == 2

    key = key_of(earmark("listen", "tones", "--link", "ann")[1])
    if proof == "link":
        assert Listener(app, "Ann", AWAY, key=key, browser=browsers["owner"]).state["ending"]
    else:
        assert Listener(app, "Ann", AWAY, key=key, wish="resume").reply.status_code == 403
        assert "no start 3" in earmark("listen", "tones", "--owner", "ann", 3)[2]
        for who in ("impostor", "owner"):  # a mistake can be put right
            assert earmark("listen", "tones", "--owner", "ann", order.index(who) + 1)[0] == 0
    assert counted() == {"yes"}
    assert Listener(app, "Ann", AWAY, wish="afresh").reply.status_code == 403
    assert Listener(app, "Ann", AWAY, key=key).state["step"] == 4


@pytest.mark.parametrize(
    ("wish", "status", "step"), [("", 423, None), ("afresh", 200, 0), ("resume", 200, 1)]
)
def test_an_invitation_takes_over_a_start_only_if_its_holder_says_so(serve, earmark, wish, status, step):
    app = serve(OPEN)
    Listener(app, "Ann").answer("yes")
    assert Listener(app, "Ann", wish="resume").reply.status_code == 403
    owner = Listener(app, "Ann", key=key_of(earmark("listen", "tones", "--link", "Ann")[1]), wish=wish)
    assert (owner.reply.status_code, owner.state.get("step")) == (status, step)


def test_an_id_whose_owner_never_came_can_be_left_out(serve, earmark, folder):
    Listener(serve(OPEN), "Ann").finish(lambda _: "no")
    for start, count in [(0, 0), (1, 4)]:
        earmark("listen", "tones", "--owner", "Ann", start)
        assert len(stored_answers(Played.load(folder / "tones"))) == count


def test_others_on_the_server_cannot_read_an_online_store(serve, folder):
    serve(OPEN)
    assert not (folder / "tones" / "answers.sqlite").stat().st_mode & 0o007


def test_nothing_is_kept_before_consent_and_no_code_is_given_before_the_end(serve, earmark, folder):
    app = serve(OPEN)
    refused = Listener(app, "a&b", AWAY, PROXIED, consents=False)
    assert (refused.reply.status_code, refused.state) == (428, {"error": "May we?"})
    assert AnswerStore(Played.load(folder / "tones")).size() == 0
    listener, told = Listener(app, "a&b", AWAY, PROXIED), ""
    while not listener.state["ending"]:
        told += "".join(listener.request(path).text for path in ("", "/forms"))
        told += listener.client.get("/").text
        listener.answer("yes")
    assert not any(secret in told for secret in ("C0DE", "NOPE", "panel.example", "tones-", ".wav"))
    assert listener.state["ending"] == {
        "screen": "done",
        "code": "C0DE",
        "redirect": "https://panel.example/done?who=a%26b",
    }
    _, table, said = earmark("listen", "tones", "--status")
    assert "a&b,1,finished,4,4,0,2" in table
    assert "1 listener has finished" in said and str(folder / "tones") in said


@pytest.mark.parametrize(("slips", "passes"), [((), True), ((0, 1), True), ((2,), False), ((7,), False)])
def test_the_headphone_check_has_two_examples_and_one_attempt(serve, folder, slips, passes):
    app = serve(ONLINE)
    listener = Listener(app, "a", browser="a" * 32)
    for at in range(8):
        right = noise_with_tone(listener.hear())
        listener.answer(str(int(right) % 3 + 1) if at in slips else right)
        assert (listener.state["feedback"] or {}).get("correct") == (at not in slips if at < 2 else None)
    listener = Listener(app, "a", browser="a" * 32)
    assert len(listener.finish(lambda _: "no")) == 4 * passes
    assert listener.state["ending"]["code"] == ("C0DE" if passes else "NOPE")
    played = Played.load(folder / "tones")
    assert len(stored_answers(played)) == 4 * passes
    assert stored_listeners(played)["status"].item() == (
        "finished" if passes else "failed the headphone check"
    )


def test_the_hidden_tone_is_in_neither_ear_alone(serve):
    clips = Listener(serve(ONLINE), "a").hear()
    left, right = np.fft.rfft(clips[int(noise_with_tone(clips)) - 1][0], axis=0).T  # a bin a hertz
    assert np.corrcoef(np.abs(left), np.abs(right))[0, 1] > 0.99
    is_inverted = (left * right.conj()).real < 0
    assert is_inverted[564:637].mean() > 0.9 and is_inverted.sum() < 80


def test_a_classroom_gets_in_and_a_flood_stops_nobody_else(serve, clock):
    app = serve(OPEN)
    pupils = [Listener(app, str(number), AWAY) for number in range(301)]
    assert [pupil.reply.status_code for pupil in pupils] == [200] * 300 + [429]
    assert Listener(app, "elsewhere", "203.0.113.8").reply.status_code == 200
    assert any(pupils[0].request("/level").status_code == 429 for _ in range(1001))
    assert pupils[1].answer("yes") == 200
    assert pupils[1].answer("y" * 200_000) == 413
    clock.now += 21
    assert pupils[0].answer("yes") == 200 and Listener(app, "late", AWAY).reply.status_code == 200


def test_a_limit_refills_and_counts_an_ipv6_network_as_one(clock):
    limit = Limit(burst=4, per_s=2)
    assert [limit.allows(network_of(f"2001:db8::{number}")) for number in range(5)] == [True] * 4 + [False]
    assert limit.allows("large", 100) and not limit.allows("large")
    clock.now += 1
    assert [limit.allows(network_of("2001:db8::9")) for _ in range(3)] == [True, True, False]
    assert network_of(f"::ffff:{AWAY}") == AWAY


def test_a_proxys_client_is_not_taken_for_someone_at_this_computer(listen):
    address = listen("speech")[1]
    asked = ({"listener": "a", "browser": digit * 32} for digit in "123")
    through = [{}, {"X-Forwarded-For": f"127.0.0.1, {AWAY}"}, {}]
    replies = [
        requests.post(f"{address}sessions", json=one, headers=other)
        for one, other in zip(asked, through, strict=True)
    ]
    assert [reply.status_code for reply in replies] == [200, 423, 200]


@pytest.mark.slow
def test_fifty_listeners_lose_no_answer_when_the_server_is_killed(listen, own, folder):
    config = own(OPEN | {"task": "rating"}, tones=7)
    server, address = listen("tones", config_file=config)
    confirmed = []

    def call(path, body=None):
        """As the page does: the same request again, until the server answers."""
        for _ in range(1200):
            try:
                reply = requests.request("POST" if body else "GET", address + path, json=body, timeout=60)
            except requests.RequestException:
                time.sleep(0.25)
                continue
            assert reply.ok, reply.text
            return reply
        raise TimeoutError

    def take_part(name):
        state = call(
            "sessions", {"listener": name, "browser": secrets.token_hex(16), "consents": True}
        ).json()
        while not state["ending"]:
            own = f"sessions/{state['token']}"
            sound = call(f"{own}/sounds/{state['step']}/1").content
            [tone] = pitches(*soundfile.read(io.BytesIO(sound), always_2d=True))
            given = {"step": state["step"], "response": str(tone), "response_ms": 1, "level_db": 0}
            state = call(f"{own}/answers", given).json()
            confirmed.append((name, f"tones-00{tone}", tone))

    def stored():
        return [
            *stored_answers(Played.load(folder / "tones"))[["listener", "trial", "rating"]].itertuples(
                index=False, name=None
            )
        ]

    with ThreadPoolExecutor(50) as pool:
        sessions = [pool.submit(take_part, f"L{number}") for number in range(50)]
        for count in (20, 150):
            while len(confirmed) < count and not all(session.done() for session in sessions):
                time.sleep(0.01)
            server.kill()
            server.wait()
            assert set(confirmed) <= set(stored())
            server, _ = listen("tones", urlsplit(address).port, config_file=config)
        for session in sessions:
            session.result()
    assert sorted(stored()) == sorted(confirmed) and len(confirmed) == 350
