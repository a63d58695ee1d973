// The basic ant works alone: it sends no message, and knows only what it has seen.
//
// Its own beliefs:
//   field(X, Y, Kind, Amount)   a field as it last saw it
//   news                        it has learnt something, and should think again
//   target(Enemy)               whom it picked in a group fight

// Distances are squared. It perceives within 75 units, so at 70 it is sure of what is there.
distance(X, Y, D) :- pos(MyX, MyY) & actions.calculateDistance(MyX, MyY, X, Y, D).
in_sight(X, Y) :- distance(X, Y, D) & D < 70 * 70.
busy :- not enemy(_, _, _) & not news & .my_name(Me) & not actions.finishedMovement(Me).

nearest_field(X, Y, Kind) :-
    .findall(at(D, FX, FY, K), field(FX, FY, K, _) & distance(FX, FY, D), Fields)
    & Fields \== [] & .min(Fields, at(_, X, Y, Kind)).
nearest_enemy(Enemy) :-
    .findall(at(D, Name), enemy(X, Y, Name) & distance(X, Y, D), Enemies)
    & .min(Enemies, at(_, Enemy)).

!live.

+!live <- -news; !act; !live.

// What matters most comes first.
+!act : enemy(_, _, _)             <- !fight; update_percepts.
+!act : collected(_)               <- unload; !carry_on.
+!act : nearest_field(X, Y, Kind)  <- !gather(X, Y, Kind).
+!act                              <- actions.getRandomDirection(X, Y); crawl(X, Y); !carry_on.

// Lets the body finish its task, unless something comes up.
+!carry_on <- update_percepts; while (busy) { update_percepts }.

/* Gathering */

@correct[atomic]
+resource(X, Y, Amount, Kind) : field(X, Y, Kind, Old)
   <- -field(X, Y, Kind, Old); +field(X, Y, Kind, Amount).
+resource(X, Y, Amount, Kind)
   <- +field(X, Y, Kind, Amount); +news.

// A field that vanishes before its eyes is empty.
-resource(X, Y, _, Kind) : not resource(X, Y, _, Kind) & in_sight(X, Y) <- -field(X, Y, Kind, _).

+!gather(X, Y, Kind) : resource(X, Y, _, Kind) <- collect(Kind); !carry_on.
+!gather(X, Y, Kind) : in_sight(X, Y)          <- -field(X, Y, Kind, _).
+!gather(X, Y, _)
   <- crawl(X, Y); update_percepts;
      while (busy & not in_sight(X, Y)) { update_percepts }.

// Another ant took the last unit a moment ago.
-!gather(_, _, _) <- update_percepts.

/* Fighting */

// One against one, it attacks if it needs no more blows than the enemy does.
+!fight : not friend(_, _, _) & .count(enemy(_, _, _), 1) & enemy(_, _, Enemy)
        & .my_name(Me) & actions.isWeaker(Enemy, Me)
   <- attack(Enemy).
+!fight : .count(enemy(_, _, _), Enemies) & .count(friend(_, _, _), Friends) & Enemies < Friends + 1
   <- !attack_any.
+!fight : nearest_enemy(Enemy) & .my_name(Me)
   <- actions.getEscapeDirection(Me, Enemy, X, Y); crawl(X, Y).

// The enemy has just died, or slipped away.
-!fight.

+!attack_any : target(Enemy) & enemy(_, _, Enemy) <- attack(Enemy).
+!attack_any
   <- .findall(Name, enemy(_, _, Name), Names); .length(Names, Count); .random(R);
      .nth(math.floor(R * Count), Names, Enemy);
      -+target(Enemy); attack(Enemy).
