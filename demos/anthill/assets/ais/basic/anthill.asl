// The anthill buys the first thing on its list that is due and that it can afford.

affords(F, W) :- food(Food) & Food >= F & water(Water) & Water >= W.
speed_level(Level) :- speed(Speed) & Level = math.round((Speed - 1) * 100).
at_top_speed :- speed(Speed) & speed_cap(Cap) & Speed >= Cap.

!run.

+!run <- !buy; update_percepts; !run.

+!buy : new_ant_price(F, W) & affords(F, W)
      & army(Army) & attack(Attack) & armor(Armor) & Army < math.min(Attack, Armor) + 4
   <- new_agent.
+!buy : attack_upgrade_price(F, W) & affords(F, W)
      & army(Army) & attack(Attack) & armor(Armor) & Army > Attack + 2 & Attack <= Armor
   <- upgrade_attack.
+!buy : armor_upgrade_price(F, W) & affords(F, W)
      & army(Army) & armor(Armor) & Army > Armor + 2
      & (at_top_speed | speed_level(Speed) & Speed >= Armor)
   <- upgrade_armor.
+!buy : speed_upgrade_price(F, W) & affords(F, W) & not at_top_speed
      & army(Army) & speed_level(Speed) & Speed < Army + 2
   <- upgrade_speed.
+!buy.

// Where armies are fixed, no ant is for sale.
-!buy.
