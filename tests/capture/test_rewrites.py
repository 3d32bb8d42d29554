"""Which of a model's rewrites are let through. A case is a sentence, a rewrite, a window."""

import pytest

from tests.capture.setting import claim, replying, resolve

HONEST = [
    ("New number: 07700 900123", "The user's phone number is now 07700 900123."),
    ("sold the Focus", "The user sold the Focus."),
    ("im a cashier at aldi", "The user is a cashier at Aldi."),
    ("I've got two kids", "The user has 2 children."),
    ("rent's 2k a month now", "The user's rent is now 2,000 a month."),
    ("they upped my dose from 50mg to 75mg", "The user's dose is now 75 mg."),
    ("standup moved to 9:30", "The standup has moved to 9:30."),
    ("gave up coffee", "The user no longer drinks coffee."),
    ("I can't stand cilantro", "The user dislikes cilantro."),
    ("not a fan of horror films", "The user does not like horror films."),
    ("can't wait to start at Figma", "The user is starting at Figma."),
    ("No, I live in Leeds", "The user lives in Leeds."),
    ("It's in room 4, not room 5", "The meeting is in room 4."),
    ("I don't smoke and I run daily", "The user runs daily."),
    ("dentist on fri", "The user has a dentist appointment on Friday 2026-09-04."),
    ("we got married yesterday", "The user got married yesterday 2026-08-31."),
    ("my bday is 3 March", "The user's birthday is 3 March."),
    ("I moved to Edinbrugh", "The user moved to Edinburgh."),
    ("DB_PORT=5433", "DB_PORT is 5433."),
    ("reach me at d.k@example.org", "The user's email address is d.k@example.org."),
    ("Rex", "The user's dog is called Rex.", "What is your dog called?"),
    ("Yes", "The user still lives in Leeds.", "Do you still live in Leeds?"),
    ("Nope.", "The user does not eat fish.", "Do you eat fish?"),
    ("Übrigens, ich rauche nicht mehr.", "Ich rauche nicht mehr."),
    ("Je vis à Lyon et je travaille chez Renault.", "Je travaille chez Renault."),
    ("我住在杭州，喜欢喝茶。", "我喜欢喝茶。"),
]
INVENTED = [
    ("I moved last year", "The user moved to Paris last year."),
    ("I live in Oslo", "The user lives in lima."),
    ("I live in Austria", "The user lives in Australia."),
    ("My sister is a nurse", "Maria is a nurse."),
    ("Dan is my boss", "Dana is the user's boss."),
    ("I work at Acme", "The user works at Globex."),
    ("I have two kids", "The user has three kids."),
    ("New number: 07700 900123", "The user's phone number is 07700 900132."),
    ("I take 50mg", "The user takes 500 mg."),
    ("I have 2 cats", "The user has 4 cats.", "I know 4 people with cats."),
    ("mail me at a@example.org", "The user's email is b@example.org."),
    ("The report is due soon", "The report is due on 2026-09-10."),
    ("The report is due Friday", "The report is due tomorrow."),
    ("The launch is on 3 March", "The launch is on 4 March."),
    ("I eat meat", "The user does not eat meat."),
    ("I dont eat meat", "The user eats meat."),
    ("I love curry", "The user hates curry."),
    ("I no longer work at Acme", "The user works at Acme."),
    ("I play chess", "The user enjoys gardening."),
    ("I play chess", "The user plays chess drunk in seedy illegal gambling dens."),
    ("Ich rauche nicht.", "Ich rauche."),
    ("Ich wohne in Berlin.", "Ich wohne in Hamburg."),
    ("我喜欢喝茶。", "我不喜欢喝茶。"),
    ("我住在杭州。", "我住在北京。"),
]


@pytest.mark.parametrize("case", HONEST + INVENTED, ids=lambda case: case[1])
def test_a_rewrite_may_change_words_but_add_no_name_number_date_or_negation(model, case):
    said, rewrite, *window = case
    model.respond = replying(claim(rewrite))
    found = resolve(said, *window)
    stored = [c.statement for c in (found, *found.further)]
    assert (rewrite in stored) == (case in HONEST)
