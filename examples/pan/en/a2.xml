<author lang="en">
	<documents>
		<document><![CDATA[my husband has hidden the good biscuits again and honestly I'm considering my options]]></document>
		<document><![CDATA[@zz_wren aww thank you so much lovely, that made my whole morning 💕]]></document>
		<document><![CDATA[RT @zz_library: The reading room reopens on Saturday, with longer hours through the winter]]></document>
		<document><![CDATA[Six hours of marking done. Rewarding myself with a bath and some truly terrible telly]]></document>
		<document><![CDATA[@zz_odile omg yes!! Thursday works, I'll bring the cake xx]]></document>
		<document><![CDATA[why does the cat only want cuddles when I'm already late 😭]]></document>
		<document><![CDATA[Mum just discovered voice notes. Eleven minutes. ELEVEN.]]></document>
		<document><![CDATA[RT @zz_parkrun: Course is icy this week, so please take the bridge slowly]]></document>
		<document><![CDATA[@zz_wren I can't believe you remembered that, I was mortified]]></document>
		<document><![CDATA[Finally finished the cardigan I started last spring, one sleeve is only slightly longer]]></document>
		<document><![CDATA[So proud of my sister today, first day on the ward ❤️]]></document>
		<document><![CDATA[rain. again. lovely.]]></document>
	</documents>
</author>
