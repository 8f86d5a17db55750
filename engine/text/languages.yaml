# For each language: its Snowball stemmer, and the function words that identify it and that a query can do without.
en:
  name: English
  stemmer: english
  stop: >-
    a about after again all also am an and any are as at be because been before being between both but by can could did
    do does doing done during each for from had has have having he her here hers herself him himself his how i if in
    into is it its itself just me might more most must my myself of on once only or other our ours ourselves over own
    same shall she should so some such than that the their theirs them themselves then there these they this those
    through to too until us very was we were what when where whether which while who whom whose why will with would you
    your yours yourself im ive id youre youve weve theyre thats whats dont doesnt didnt isnt not
  # What a stemmer cannot know: a base form, then its irregular ones. Forms that are also other words are left out.
  irregular: >-
    become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
    child/children choose/chose/chosen come/came deal/dealt dig/dug draw/drew/drawn drink/drank/drunk
    drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found fly/flew/flown
    foot/feet forbid/forbade/forbidden forget/forgot/forgotten freeze/froze/frozen get/got/gotten give/gave/given
    go/went/gone/goes grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held index/indices keep/kept
    know/knew/known lead/led learn/learnt lend/lent lose/lost make/made man/men mean/meant meet/met mouse/mice
    pay/paid rebuild/rebuilt rewrite/rewrote/rewritten ride/rode/ridden run/ran say/said see/saw/seen seek/sought
    sell/sold send/sent shake/shook show/shown sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent
    stand/stood steal/stole/stolen swim/swam take/took/taken teach/taught tell/told think/thought throw/threw/thrown
    tooth/teeth understand/understood wake/woke wear/wore/worn wife/wives win/won woman/women write/wrote/written
de:
  name: German
  stemmer: german
  stop: >-
    aber als am an auch auf aus bei bin bis das dass dem den der des die diese dieser doch du ein eine einem einen einer
    eines er es fur haben hat hatte ich ihr ihre im in ist kann mein meine mich mir mit muss nach nicht noch nur oder
    sein sich sie sind uber um und uns unser unsere vom von vor wann war warum was welche welcher welches wenn wer
    werden wie wir wird wo wurde wurden zu zum zur
fr:
  name: French
  stemmer: french
  stop: >-
    a ai au aux avec avons c ce ces cette comment d dans de des du elle elles en est et ete etre il ils j je l la le les
    leur lui ma mais me mes mon n ne nos notre nous on ont ou par pas plus pour pourquoi qu quand que quel quelle qui s
    sa se ses son sont sur tu un une vos votre vous y
es:
  name: Spanish
  stemmer: spanish
  stop: >-
    a al como con cual cuando de del desde donde el ella ellos en entre era es esta estan este esto fue ha han hay
    hemos la las le lo los mas me mi muy no nos nuestra nuestro o para pero por porque que quien se ser si sin sobre son
    su sus tiene tu un una unos y ya yo
it:
  name: Italian
  stemmer: italian
  stop: >-
    a abbiamo agli ai al alla alle anche che chi ci come con cosa da dal dalla degli dei del della delle di dove e ed
    gli ha hanno ho i il in io l la le lo loro ma mi mio nel nella noi non nostro o ogni per perche piu quale quando
    questa questo si sono stato su sua sul sulla suo tra un una uno
pt:
  name: Portuguese
  stemmer: portuguese
  stop: >-
    a ao aos as com como da das de do dos e ela ele eles em entre esta estao este eu foi foram ha isso ja mais mas meu
    minha muito na nao nas no nos nossa nosso o onde os ou para pela pelo por porque qual quando que quem sao se sem ser
    seu sobre sua tem um uma voce
nl:
  name: Dutch
  stemmer: dutch
  stop: >-
    aan al als ben bij dan dat de deze die dit door een elke en er geen hebben heeft het hij hoe hun ik in is je kan
    maar met mijn moet naar niet nog of om ons onze ook op over te tot uit van voor waar waarom wanneer was wat we welke
    werd wie wij worden wordt ze zich zij zijn
