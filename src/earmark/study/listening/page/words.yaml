# The listening page's own words. `listening.tasks.NAME.words` replaces any of them, by its name.
# What stands in braces is filled in. The answers on the buttons are the setting `labels`.
language: en # the code by which browsers and screen readers know it
title: Listening experiment
no_script: This experiment needs JavaScript.

# Buttons and keys
start: Start
continue: Continue
try_again: Try again
space_key: Space
enter_key: Enter
volume: Volume

# Signing in
welcome: Put on your headphones and enter your listener ID. To carry on from earlier, use the same ID.
listener_id: Listener ID
consent_title: Before you start
agree: I agree to take part
decline: I do not agree
declined_title: You have not taken part
declined: Nothing about you was saved. You may close this page.
taken_title: This ID was started in another browser
taken: >-
  If that was you, carry on there, or open the link that it shows under "Carry on in another browser". If it was not
  you, or you cannot, start afresh and tell the experimenter, who must then confirm which answers are yours.
take_over: That was me, so carry on here
afresh: Start afresh
resume_title: Welcome back
resume: The ID {id} has answers already. You will carry on from the next trial.
used_title: This ID has already finished
used: >-
  Every trial was answered earlier under the ID {id}, and an ID can take part only once. If that was not you, check the
  spelling or ask the experimenter for another ID.
another_id: Enter another ID
not_my_id: This is not my ID
leaving_title: Leave the ID {id}?
leaving: Its answers are kept. To come back to it, you will have to type it again.
stay: Stay
leave: Leave
link_title: Carry on in another browser
link: "Open this link there, and show it to nobody:"

# The checks of the headphones
headphones_title: First, a check of your headphones
headphones: >-
  Put on headphones or earphones, in both ears. You will hear three noises at a time, and one of them has a faint tone
  hidden in it. Say which. The first two trials are examples. The six after them must all be right.
headphones_question: Which noise had a faint tone in it?
noise: Noise {number}
headphones_advice: >-
  The tone can be heard only on stereo headphones. Check that the sound goes to them, and switch off any mono or spatial
  audio setting.
unfit_title: You cannot take part with this equipment
unfit: The experiment needs stereo headphones, and the check could not confirm them. Thank you for your time.
unfit_code: Your code is
sides_title: On which side is this sound?
left: Left
both: Both
right: Right
left_ear: It was played to the left ear alone
right_ear: It was played to the right ear alone
swapped: Check that your headphones are the right way round, and switch off any mono audio setting.

# The trials
instructions_title: What to do
practice_first: You will practise first.
level_title: Set a comfortable level
level: >-
  The experiment is about this loud, and some moments are louder. Set the volume with the slider below or the keys ↑
  and ↓. You can change it at any time.
headphones_count: Check {number} of {total}
practice_count: Practice {number} of {total}
trial_count: Trial {number} of {total}
listen: Listen
listen_to_clip: Listen to clip {number}
heard: You heard this trial just before the page was reloaded.
next_title: Ready?
next: You answer while the sound plays.
play: Play
correct: Correct
wrong: Not quite
feedback_title: About that trial
ready_title: The practice is over
ready: From here on you will not be told whether you were right.
start_experiment: Start the experiment
break_title: Take a break
break: Your answers so far are saved. Rest as long as you like.
done_title: Thank you
done: You have finished, and all your answers are saved.
done_code: Your completion code is
redirect: Return to the site that sent you
next_listener: Next listener

# Feedback in Earmark's own experiments
no_event: There was no salient event, only the background.
event: At {seconds} s, one sound differed in {features}.
event_in_clip: At {seconds} s of clip {number}, one sound differed in {features}.
pitch: pitch
loudness: loudness
timbre: timbre
timing: timing
and: and

# Trouble
elsewhere_title: This ID is in use in another window
elsewhere: >-
  This trial was answered there first, so an answer to it here does not count. If the other window is yours, close it.
  If someone else has the ID {id}, stop and tell the experimenter.
carry_on_here: Carry on in this window
silent_title: The sound has stopped
silent: >-
  The browser paused it, the page was out of sight, or the headphones were disconnected. Check them, and it will play
  again from the start. If this keeps happening, reload the page.
play_again: Play again
back_title: The wait is over
back: Your answers so far are saved. The next sound plays when you are ready.
waiting: Waiting for the server.
busy: The server is busy.
storage_failed: The experiment's files cannot be read or written.
unknown_session: "The server does not know this session: it may have been started from another folder."
keep_open: Keep this page open, and tell the experimenter.
answer_held: Your last answer is kept in this browser.
reload: Tell the experimenter, and then reload the page.
needs_link: This ID needs its own link. Open the one that you were sent, or ask the experimenter for it.
cannot_resume: This ID was started in another browser. Ask the experimenter to confirm which start is yours.
full: This experiment has all the listeners that it can take.

# What each task says if it has no `instructions` or `question`. With a question alone, it says its method.
yes_no_instructions: |-
  You will hear a series of clips. Some contain a salient event: one sound that stands out from the rest and grabs your attention.

  After each clip, say whether it contained one.
yes_no_method: You will hear a series of clips. After each, answer this question.
yes_no_question: Does the clip contain a salient event?
which_instructions: |-
  You will hear a series of clips. Some contain a salient event: one sound that stands out from the rest and grabs your attention.

  Each trial has two clips. Say which contained the more salient event.
which_method: Each trial has two clips. After both, answer this question.
which_question: Which clip contains a more salient event?
rating_instructions: You will hear a series of clips. After each, rate how much it grabbed your attention.
rating_method: You will hear a series of clips. After each, answer this question on a scale.
rating_question: How much did the clip grab your attention?
press_instructions: |-
  You will hear a series of clips. Some contain a salient event: one sound that stands out from the rest and grabs your attention.

  Whenever you hear one, press Space or the button as quickly as you can.
press_method: You will hear a series of clips. While each plays, press Space or the button, as follows.
press_question: Press as soon as a sound grabs your attention
attend_instructions: |-
  You will hear two scenes at once, one in each ear. Listen to both, and show all the time which side holds your attention.

  Use ← and →, or the buttons. A side stays chosen until you change it. Press Space or the middle button when it is both or neither.
attend_method: >-
  You will hear a scene in each ear. Answer the question below all the time. Use ← and →, or the buttons. A side stays
  chosen until you change it. Press Space or the middle button when it is both or neither.
attend_question: Which side holds your attention now?
