from benchmarks.faults import CHATS, Bot, Platform, kill, survive, verdict, wait_for


def test_kill_9_under_load_loses_nothing_and_keeps_the_order(sqlite, tmp_path):
    found = survive(4, str(sqlite), Platform(tmp_path / "platform"), seed=0)
    assert found.accepted
    assert (found.lost, found.out_of_order, found.other_duplicates) == (0, 0, 0)


def test_the_chats_of_a_killed_worker_resume_by_themselves(postgres, tmp_path):
    platform, questions = Platform(tmp_path / "platform"), 8
    victim = Bot(postgres, platform, hangs=True).start()
    others = [Bot(postgres, platform).start(), Bot(postgres, platform, questions, paced=False).start()]
    try:
        wait_for(
            lambda: any(post.process == victim.pid for posts in platform.notes("posted").values() for post in posts)
        )
        killed = kill(victim)
        wait_for(lambda: platform.latest("posted") == dict.fromkeys(CHATS, questions))
    finally:
        for process in (victim, *others):
            kill(process)
    found = verdict(platform, [killed])
    assert (found.accepted, found.lost, found.out_of_order, found.other_duplicates) == (len(CHATS) * questions, 0, 0, 0)


def test_the_verdict_sees_each_kind_of_fault(tmp_path):
    platform = Platform(tmp_path / "platform")
    for what, numbers in ("accepted", (1, 2, 3, 4)), ("posted", (2, 1, 3, 3)):
        for number in numbers:
            platform.note(what, CHATS[0], number, f"key{number}")
    assert verdict(platform, []) == (4, 1, 1, 0, 1)
