// The cooperative ant is the basic ant with auctions. Whoever finds a field, or meets an enemy too
// strong for it, calls for bids and tells the lowest bidders. The ants also say where they are
// going, and share a survey of the map.
//
// Its own beliefs:
//   field(X, Y, Kind, Amount)   a field as it last saw it or heard of it
//   bound_for(X, Y)             the field that it is on its way to
//   claim(Ant, X, Y)            the same of another ant
//   surveyed(Mark)              how far the team has come with its survey, until that is done
//   map_size(Width, Height)     its guess
//   brought(Kind)               what it carried last
//   news                        it has learnt something, and should think again
//   bid(Topic, Cost, Ant)       a bid in one of its auctions
//   calling                     it has called for help
//   helper(Ant, X, Y)           who is coming, and from where
//   helping(Caller, X, Y)       whom it is on its way to help

// Distances are squared. It perceives within 75 units, so at 70 it is sure of what is there.
distance(X, Y, D) :- pos(MyX, MyY) & actions.calculateDistance(MyX, MyY, X, Y, D).
in_sight(X, Y) :- distance(X, Y, D) & D < 70 * 70.
busy :- not enemy(_, _, _) & not news & .my_name(Me) & not actions.finishedMovement(Me).

// The anthill needs both kinds, and more of water, so the kind brought last counts as farther.
aversion(food, 9).
aversion(water, 2).
remoteness(X, Y, Kind, R) :-
    brought(Kind) & aversion(Kind, Times) & distance(X, Y, D) & R = Times * D + 100 * 100.
remoteness(X, Y, Kind, D) :- not brought(Kind) & distance(X, Y, D).

// A field is worth the walk if it holds more than the others have set out for.
has_spare(X, Y, Kind) :-
    field(X, Y, Kind, Amount)
    & .count(claim(Ant, X, Y) & not actions.dead(Ant), Claims) & Claims < Amount.

nearest_field(X, Y, Kind) :-
    .findall(at(R, FX, FY, K), has_spare(FX, FY, K) & remoteness(FX, FY, K, R), Fields)
    & Fields \== [] & .min(Fields, at(_, X, Y, Kind)).
nearest_enemy(Enemy) :-
    .findall(at(D, Name), enemy(X, Y, Name) & distance(X, Y, D), Enemies)
    & .min(Enemies, at(_, Enemy)).

!begin.

+!begin <- !measure_map; !live.

+!live <- -news; !act; !live.

// What matters most comes first.
+!act : enemy(_, _, _)             <- !withdraw; !fight; update_percepts.
+!act : helping(Caller, X, Y)      <- !help(Caller, X, Y).
+!act : collected(Kind)            <- -+brought(Kind); !give_up_claim; !deliver.
+!act : nearest_field(X, Y, Kind)  <- !work(X, Y, Kind).
+!act                              <- !look_for_work.

// Lets the body finish its task, unless something comes up.
+!carry_on <- update_percepts; while (busy) { update_percepts }.

// A signal raises an event and leaves no belief behind. The receiver may have died.
+!signal(To, Message) <- .send(To, signal, Message).
-!signal(_, _).

/* Auctions */

+!auction(Topic, X, Y, Wanted)
   <- actions.teamBroadcast(signal, call(Topic, X, Y));
      .wait(150);
      .findall(offer(Cost, Ant), bid(Topic, Cost, Ant), Offers);
      .abolish(bid(Topic, _, _));
      .sort(Offers, Sorted);
      !award(Sorted, Wanted, Topic).

+!award([offer(_, Ant) | Rest], Wanted, Topic) : Wanted > 0
   <- !engage(Ant, Topic); !award(Rest, Wanted - 1, Topic).
+!award(_, _, _).

+!engage(Ant, field(X, Y, Kind, Amount)) <- !signal(Ant, found(X, Y, Kind, Amount)).
+!engage(Ant, help) : pos(X, Y)          <- !signal(Ant, come(X, Y)).

// The bid is nothing if it is on its way already, and high if it has other things to do.
cost(field(X, Y, _, _), X, Y, 0) :- bound_for(X, Y).
cost(_, X, Y, Cost) :- (collected(_) | enemy(_, _, _)) & distance(X, Y, D) & Cost = D + 300 * 300.
cost(_, X, Y, D) :- distance(X, Y, D).

// It helps one ant at a time, and only one that it can reach before the fight is over.
+call(help, X, Y) : helping(_, _, _) | calling | distance(X, Y, D) & D > 450 * 450.
+call(Topic, X, Y)[source(Caller)] : cost(Topic, X, Y, Cost) & .my_name(Me)
   <- !bid(Caller, bid(Topic, Cost, Me)).

+!bid(Caller, Bid) <- .send(Caller, tell, Bid).
-!bid(_, _).

/* Gathering */

@correct[atomic]
+resource(X, Y, Amount, Kind) : field(X, Y, Kind, Old)
   <- -field(X, Y, Kind, Old); +field(X, Y, Kind, Amount).
// It keeps one unit for itself.
+resource(X, Y, Amount, Kind)
   <- +field(X, Y, Kind, Amount); +news; !auction(field(X, Y, Kind, Amount), X, Y, Amount - 1).

-resource(X, Y, _, Kind) : not resource(X, Y, _, Kind) & in_sight(X, Y) <- !emptied(X, Y, Kind).

+found(X, Y, Kind, Amount) : not field(X, Y, Kind, _) <- +field(X, Y, Kind, Amount); +news.

// A field beyond the surveyed ground can wait, as there may be nearer ones.
+!work(X, Y, _) : not bound_for(X, Y) & not in_sight(X, Y) & is_beyond_survey(X, Y) <- !survey.
+!work(X, Y, Kind) <- !set_out(X, Y); !gather(X, Y, Kind).

// It tells the others where it is going, and afterwards what is left there.
+!set_out(X, Y) : bound_for(X, Y).
+!set_out(X, Y) <- -+bound_for(X, Y); actions.teamBroadcast(signal, going(X, Y)).

+!give_up_claim : bound_for(X, Y)
   <- -bound_for(X, Y); actions.teamBroadcast(signal, done);
      if (resource(X, Y, Amount, Kind)) { actions.teamBroadcast(signal, left(X, Y, Kind, Amount)) }.
+!give_up_claim.

+going(X, Y)[source(Ant)] <- -claim(Ant, _, _); +claim(Ant, X, Y).
+done[source(Ant)] <- -claim(Ant, _, _).
@hear[atomic]
+left(X, Y, Kind, Amount) : field(X, Y, Kind, Old)
   <- -field(X, Y, Kind, Old); +field(X, Y, Kind, Amount).

// An ant that knows of no field, such as a newborn, asks the others before it goes looking.
+!look_for_work
   <- !give_up_claim; actions.teamBroadcast(signal, idle); .wait(150);
      if (not news) { !survey }.

+idle[source(Ant)]
   <- if (surveyed(Mark)) { !signal(Ant, surveying(Mark)) } else { !signal(Ant, surveying(done)) };
      if (nearest_field(X, Y, Kind) & field(X, Y, Kind, Amount)) {
          !signal(Ant, found(X, Y, Kind, Amount))
      }.

+!emptied(X, Y, Kind) : field(X, Y, Kind, _)
   <- -field(X, Y, Kind, _); actions.teamBroadcast(signal, empty(X, Y, Kind)).
+!emptied(_, _, _).

+empty(X, Y, Kind) <- -field(X, Y, Kind, _); if (bound_for(X, Y)) { +news }.

+!gather(X, Y, Kind) : resource(X, Y, _, Kind) <- collect(Kind); !carry_on.
+!gather(X, Y, Kind) : in_sight(X, Y)          <- !emptied(X, Y, Kind).
+!gather(X, Y, _)
   <- crawl(X, Y); update_percepts;
      while (busy & not in_sight(X, Y)) { update_percepts }.

+!deliver <- unload; !carry_on.

// Its percepts were a moment old: the last unit is gone, or it has unloaded already.
-!gather(_, _, _) <- update_percepts.
-!deliver <- update_percepts.

/* Surveying: the team walks one spiral out from home, each ant taking the next stretch */

surveyed(2).

// The marks are 100 units apart, and the turns 140.
radius(Mark, R) :- R = 67 * math.sqrt(Mark).
mark(Mark, X, Y) :- radius(Mark, R) & home(HX, HY) & map_size(Width, Height)
    & X = HX + R * math.cos(R / 22.3) & X > 0 & X < Width + 40
    & Y = HY + R * math.sin(R / 22.3) & Y > 0 & Y < Height + 40.
is_beyond_survey(X, Y) :- surveyed(Mark) & radius(Mark, R) & home(HX, HY)
    & actions.calculateDistance(HX, HY, X, Y, D) & D > R * R.

// Nobody tells it how large the map is, so it goes by the farthest of some free spots.
+!measure_map
   <- .findall(X, .range(_, 1, 40) & actions.getRandomDirection(X, _), Xs); .max(Xs, Width);
      .findall(Y, .range(_, 1, 40) & actions.getRandomDirection(_, Y), Ys); .max(Ys, Height);
      +map_size(Width, Height).

+!survey : surveyed(Last) & .range(First, Last, Last + 200) & mark(First, _, _)
   <- !give_up_claim; -+surveyed(First + 5); actions.teamBroadcast(signal, surveying(First + 5));
      for (.range(Mark, First, First + 4) & mark(Mark, X, Y)) {
          if (not enemy(_, _, _)) { crawl(X, Y); !keep_walking }
      }.
// The spiral has left the map.
+!survey : surveyed(_) <- -surveyed(_); actions.teamBroadcast(signal, surveying(done)).
+!survey <- actions.getRandomDirection(X, Y); crawl(X, Y); !carry_on.

+!keep_walking : .my_name(Me) <- .wait(enemy(_, _, _) | actions.finishedMovement(Me)).

+surveying(done) <- -surveyed(_).
+surveying(Mark) : surveyed(Last) & Last < Mark <- -+surveyed(Mark).

/* Fighting */

// How many more ants its side needs, if it is to outnumber the enemies in sight.
shortfall(N) :-
    .count(enemy(_, _, _), Enemies) & .count(friend(_, _, _), Friends) & N = Enemies - Friends.

// Against equal numbers it stands if it is fit and has company, or if the enemy is no stronger.
stands(_) :- friend(_, _, _) & hp(Health) & Health > 50.
stands(Enemy) :- .my_name(Me) & actions.isWeaker(Enemy, Me).

// An even fight is a coin toss, so it calls for help then too.
+!fight : nearest_enemy(Enemy) & shortfall(N)
   <- if (N > 0 & not calling) { +calling; !!call_for_help };
      if (N < 1 | N == 1 & stands(Enemy)) { !strike(Enemy) } else { !evade(Enemy) }.

// The enemy has just died, or slipped away.
-!fight.

// Of the enemies in reach all pick the first by name, so that their blows fall on one.
+!strike(_) : .findall(Name, enemy(X, Y, Name) & distance(X, Y, D) & D < 36 * 36, Close)
            & Close \== [] & .min(Close, Enemy)
   <- attack(Enemy).
+!strike(Enemy) <- attack(Enemy).

// It runs to a helper, or else home, if the enemy is not in the way, and so lures a pursuer on.
refuge(X, Y) :- helper(_, X, Y) | home(X, Y).
+!evade(Enemy) : refuge(X, Y) & not in_sight(X, Y) & pos(MyX, MyY) & enemy(EX, EY, Enemy)
               & actions.isCloser(EX, EY, MyX, MyY, X, Y)
   <- crawl(X, Y).
+!evade(Enemy) : .my_name(Me) <- actions.getEscapeDirection(Me, Enemy, X, Y); crawl(X, Y).

// It keeps its helpers told of where it is, and calls them off when no enemy is left in sight.
+!call_for_help : pos(X, Y) & shortfall(Wanted)
   <- !auction(help, X, Y, Wanted);
      .wait(400);
      while (enemy(_, _, _) & helper(_, _, _) & pos(NowX, NowY)) {
          for (helper(Ant, _, _)) { !signal(Ant, moved(NowX, NowY)) };
          .wait(400)
      };
      for (helper(Ant, _, _)) { !signal(Ant, call_off) };
      .abolish(helper(_, _, _));
      -calling.

+coming(X, Y)[source(Ant)] : calling <- +helper(Ant, X, Y).
+withdrawn[source(Ant)] <- -helper(Ant, _, _).

/* Helping */

+come(X, Y)[source(Caller)] : not helping(_, _, _) & pos(MyX, MyY)
   <- +helping(Caller, X, Y); +news; !signal(Caller, coming(MyX, MyY)).
@follow[atomic]
+moved(X, Y)[source(Caller)] : helping(Caller, _, _) <- -+helping(Caller, X, Y); +news.
+call_off[source(Caller)] : helping(Caller, _, _) <- -helping(Caller, _, _); +news.

+!help(Caller, _, _) : actions.dead(Caller) <- -helping(Caller, _, _).
+!help(Caller, X, Y)
   <- crawl(X, Y); !carry_on;
      if (not news & not enemy(_, _, _)) { -helping(Caller, _, _); !signal(Caller, withdrawn) }.

// A helper that meets an enemy before it meets the caller has its own fight.
+!withdraw : helping(Caller, _, _) & not friend(_, _, Caller)
   <- -helping(Caller, _, _); !signal(Caller, withdrawn).
+!withdraw.
