// An ant that does nothing. Copy this folder and make it yours; docs/anthill.md shows how.
//
// It believes:   home(X, Y)  anthill(Name)  update_rate(Ms)
// It perceives:  pos(X, Y)  hp(N)  collected(Kind)  resource(X, Y, Amount, Kind)
//                friend(X, Y, Name)  enemy(X, Y, Name)
// It can:        crawl(X, Y)  collect(Kind)  unload  attack(Name)  stop_attack  update_percepts
//
// An action only starts a task. actions.finishedMovement(Me) holds once the task is over.

// The goal with which it is born.
!live.

// A plan for that goal: act, wait for fresh percepts, and begin again.
+!live <- !act; update_percepts; !live.

// The first plan whose condition holds is chosen, so put yours above this one:
//   +!act : condition <- step; step.
+!act.
