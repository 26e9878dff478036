<author lang="en">
	<documents>
		<document><![CDATA[@zz_tobin never a penalty mate, he was already falling over in the car park]]></document>
		<document><![CDATA[Took the lad to his first match today. Two nil down and he asked when the good bit starts]]></document>
		<document><![CDATA[RT @zz_rovers: Full time. A point away from home and we move up to ninth]]></document>
		<document><![CDATA[my wife says the shed is not a personality. We'll see about that]]></document>
		<document><![CDATA[@zz_hal cheers pal, will give it a go when the new brake pads turn up]]></document>
		<document><![CDATA[Decent pint at the Ferryman, shame about the quiz]]></document>
		<document><![CDATA[Three hours to fix a printer. It was the cable. It's always the cable]]></document>
		<document><![CDATA[@zz_tobin aye, fair point, but who else do you play in midfield?]]></document>
		<document><![CDATA[RT @zz_trains: Buses replace trains between Ashby and Norwick all weekend]]></document>
		<document><![CDATA[New album is better than the last two put together imo]]></document>
		<document><![CDATA[Anyone know a good roofer round Eastmere way?]]></document>
		<document><![CDATA[@zz_hal top man 👍]]></document>
	</documents>
</author>
