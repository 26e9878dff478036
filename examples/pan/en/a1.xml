<author lang="en">
	<documents>
		<document><![CDATA[Now hiring: Night Porter in Ashby. Apply today https://example.org/0 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Data Analyst in Norwick. Apply today https://example.org/1 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Line Cook in Eastmere. Apply today https://example.org/2 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Bus Mechanic in Dunhollow. Apply today https://example.org/3 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Dental Nurse in Ashby. Apply today https://example.org/4 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Store Manager in Port Ellery. Apply today https://example.org/5 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Lab Technician in Norwick. Apply today https://example.org/6 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Payroll Clerk in Kestrel Bay. Apply today https://example.org/7 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Forklift Driver in Eastmere. Apply today https://example.org/8 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Web Developer in Dunhollow. Apply today https://example.org/9 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Care Assistant in Ashby. Apply today https://example.org/10 #jobs #hiring]]></document>
		<document><![CDATA[Now hiring: Site Engineer in Norwick. Apply today https://example.org/11 #jobs #hiring]]></document>
	</documents>
</author>
