"""What a revote costs the ballot box, in SQLite's steps."""

from ballotmesh.roles.officer.polling.remote import Hours, RemoteBox


def test_a_late_revote_costs_about_what_an_early_one_did(society):
    box, steps = RemoteBox(society.election, Hours()), []

    def count_step():
        steps[-1] += 1

    submissions = [society.seal(1, counter=counter).submission for counter in range(1, 31)]
    society.election.store.database.run("SELECT 1").connection.set_progress_handler(count_step, 1)
    for submission in submissions:
        steps.append(0)
        assert society.offer(submission, box).ballot_code == submission.claim.ballot_code
    assert steps[-1] < 1.1 * steps[2]
